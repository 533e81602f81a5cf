// Runs before the page's own scripts. It notes what inspect.js could not see afterwards,
// and changes no answer that a script gets, but for the one about being online.
(() => {
  const notes = { closedRoots: new WeakMap(), sought: new Set(), tools: [], badTools: [] };
  Object.defineProperty(window, Symbol.for("agentready"), { value: notes });
  Object.defineProperty(Navigator.prototype, "onLine", { get: () => true });

  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    if (root.mode === "closed") notes.closedRoots.set(this, root);
    return root;
  };

  const context = document.modelContext;
  if (!context) return; // as on a page that is not secure

  // A name that an object lacks is sought up its prototypes, where a proxy hears of it.
  const listenFor = (object, name, label) => {
    const heard = (answer) => (target, key, receiver) => {
      if (key === name) notes.sought.add(label);
      return answer(target, key, receiver);
    };
    const prototype = Object.getPrototypeOf(object);
    const above = Object.create(Object.getPrototypeOf(prototype));
    Object.setPrototypeOf(prototype, new Proxy(above, { get: heard(Reflect.get), has: heard(Reflect.has) }));
  };
  listenFor(navigator, "modelContext", "navigator.modelContext");
  listenFor(context, "provideContext", "document.modelContext.provideContext");
  Object.defineProperty(document, "modelContext", {
    configurable: true,
    get: () => (notes.knowsNewPlace = true) && context,
  });

  const register = context.registerTool;
  context.registerTool = function (tool, ...more) {
    const name = JSON.stringify(String(tool?.name ?? ""));
    const refused = (error) => {
      // A second tool of one name is refused too, but the first still works.
      if (error?.name !== "AbortError" && !notes.tools.includes(tool?.name)) notes.badTools.push(`${name} is refused: ${error?.message}`);
    };
    const taken = () => {
      notes.tools.push(String(tool.name));
      const type = tool.inputSchema?.type;
      if (type !== undefined && type !== "object") notes.badTools.push(`${name} has an inputSchema that is not of type object`);
    };
    try {
      const result = register.call(this, tool, ...more);
      Promise.resolve(result).then(taken, refused);
      return result;
    } catch (error) {
      refused(error);
      throw error;
    }
  };
})();
