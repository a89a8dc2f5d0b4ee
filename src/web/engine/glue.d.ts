// tools/build.ts points this name at the engine.mjs that Emscripten writes.
declare module "gradstep-engine" {
  const create: import("./module").ModuleFactory;
  export default create;
}
