// The optimizer and its convention, chosen with their equations in view.
import { batch } from "@preact/signals";
import { catalog, findNamed, isSameName, type Optimizer, type Setting } from "../catalog";
import { isMembers } from "../json/value";
import { capitalized, Details, inWords, Labelled, Select } from "../parts/controls";
import { Inline, Markup } from "../parts/markup";
import { get, remove, set } from "../work";
import { Group, Input, TextList } from "./fields";
import { OtherKeys } from "./keys";

const ownRule = "a rule of my own";
const allForms = catalog.optimizers.flatMap((optimizer) => optimizer.forms);
/** The keys that belong to some optimizers and not to others. */
const ruleSettings = allForms.flatMap((form) => form.settings.map(({ name }) => name));

function chosen() {
  const typed = get("optimizer");
  const optimizer = findNamed(catalog.optimizers, isMembers(typed) ? typed.get("name") : typed);
  const wanted = get("optimizer", "convention") ?? optimizer?.default_convention;
  const isWanted = (name: string) => isSameName(wanted, name);
  const form = optimizer?.forms.find(
    ({ conventions }) => conventions.length === 0 || conventions.some(isWanted),
  );
  return { optimizer, form, convention: form?.conventions.find(isWanted) ?? wanted };
}

/** An optimizer that is just a name becomes an object, to take settings. */
function spellOut() {
  const typed = get("optimizer");
  if (typeof typed === "string") set(["optimizer"], new Map([["name", typed]]));
}

/** The engine refuses a setting or a state that the rule does not read. */
function dropUnread() {
  const { form } = chosen();
  const lacks = (rows: Setting[] = [], name: string) => !rows.some((row) => row.name === name);
  for (const name of ruleSettings) {
    if (name !== "learning_rate" && lacks(form?.settings, name)) remove("optimizer", name);
  }
  const state = get("optimizer", "state");
  const unread = isMembers(state) ? [...state.keys()].filter((key) => lacks(form?.state, key)) : [];
  if (isMembers(state) && unread.length === state.size) remove("optimizer", "state");
  for (const name of unread) remove("optimizer", "state", name);
}

const chooseOptimizer = (name: string) =>
  batch(() => {
    if (!name) {
      for (const key of ["optimizer", "steps", "epochs"]) remove(key);
      return;
    }
    const rate = get("optimizer", "learning_rate") ?? "0.1";
    if (get("optimizer", "rule") !== undefined) set(["optimizer"], new Map());
    if (name === ownRule) {
      set(["optimizer"], new Map([["rule", ["theta = theta - learning_rate*g"]]]));
    } else {
      set(["optimizer", "name"], name);
      if (!chosen().form) remove("optimizer", "convention");
      dropUnread();
    }
    set(["optimizer", "learning_rate"], rate);
  });

const chooseConvention = (name: string) =>
  batch(() => {
    spellOut();
    set(["optimizer", "convention"], name);
    dropUnread();
  });

const titleOf = (convention: string) => catalog.conventions[convention] ?? convention;

function Conventions({ optimizer }: { optimizer: Optimizer }) {
  const { form, convention } = chosen();
  return (
    <>
      <Labelled label="Convention">
        <Select
          value={typeof convention === "string" ? convention : ""}
          choices={optimizer.forms
            .flatMap(({ conventions }) => conventions)
            .map((name) => [name, `${name}: ${titleOf(name)}`])}
          onChoose={chooseConvention}
        />
      </Labelled>
      {form && <Markup html={form.equations} />}
      <Details summary="Find your course’s equations">
        {optimizer.forms.map((each) => (
          <div key={each.conventions[0]} class="choice">
            <label class="checkbox">
              <input
                type="radio"
                name="convention"
                checked={each === form}
                onChange={() => chooseConvention(each.conventions[0] ?? "")}
              />
              {each.conventions.join(", ")}
            </label>
            <Markup html={each.equations} />
          </div>
        ))}
      </Details>
    </>
  );
}

function SettingInput({ setting, isState }: { setting: Setting; isState?: boolean }) {
  const { name, symbol } = setting;
  const path = ["optimizer", ...(isState ? ["state"] : []), name];
  const words = isState ? `Starting ${inWords(name).toLowerCase()}` : inWords(name);
  return (
    <div onFocusIn={spellOut}>
      <Labelled
        label={
          <>
            {words} <Inline html={symbol} />
          </>
        }
      >
        <Input path={path} placeholder={setting.default} optional />
      </Labelled>
    </div>
  );
}

export function Training() {
  const { optimizer, form } = chosen();
  const hasRule = get("optimizer", "rule") !== undefined;
  const typedName = get("optimizer", "name");
  const unknown = typeof typedName === "string" ? typedName : "";
  const length = get("epochs") === undefined ? "steps" : "epochs";
  const shown = form ? ["convention", "state", ...form.settings.map(({ name }) => name)] : [];
  return (
    <Group title="Update">
      <Select
        label="Optimizer"
        value={optimizer?.name ?? (hasRule ? ownRule : unknown)}
        choices={[
          ...catalog.optimizers.map(({ name, title }) => [name, capitalized(title)] as const),
          [ownRule, capitalized(ownRule)],
          ["", "None: gradients only"],
        ]}
        onChoose={chooseOptimizer}
      />
      {optimizer?.default_convention ? (
        <Conventions optimizer={optimizer} />
      ) : (
        form && <Markup html={form.equations} />
      )}
      {hasRule && <TextList path={["optimizer", "rule"]} noun="line" areFormulas />}
      {(get("optimizer") ?? get(length)) !== undefined && (
        <div class="settings">
          {form?.settings.map((setting) => (
            <SettingInput key={setting.name} setting={setting} />
          ))}
          {form?.state.map((setting) => (
            <SettingInput key={setting.name} setting={setting} isState />
          ))}
          <Labelled label={inWords(length)}>
            <Input path={[length]} placeholder="1" optional={length === "steps"} />
          </Labelled>
        </div>
      )}
      {isMembers(get("optimizer")) && (
        <OtherKeys
          path={["optimizer"]}
          shown={["name", "rule", ...shown]}
          withheld={ruleSettings}
        />
      )}
    </Group>
  );
}
