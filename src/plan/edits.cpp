// Applying the edits that change a problem's structure before it is planned.
#include "plan/edits.hpp"

namespace gradstep::plan {

std::shared_ptr<const problem::Structure> edited(std::shared_ptr<const problem::Structure> stated,
                                                 const Edits& edits) {
  std::shared_ptr<problem::Structure> copy;
  for (const Edit& edit : edits) {
    if (!edit.structure) continue;
    if (!copy) copy = std::make_shared<problem::Structure>(*stated);
    edit.structure(*copy);
  }
  return copy ? copy : std::move(stated);
}

}  // namespace gradstep::plan
