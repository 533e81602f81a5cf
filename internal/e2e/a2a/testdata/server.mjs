// Serves an agent of each JavaScript SDK on loopback, and prints the origin.
import express from "express";

const app = express();
const executor = { execute: () => process.exit(3), cancelTask: () => process.exit(3) };
for (const [version, name] of [["0.3", "a2a-js-sdk-0.3"], ["1.0", "@a2a-js/sdk"]]) {
  const { DefaultRequestHandler, InMemoryTaskStore } = await import(name + "/server");
  const { jsonRpcHandler, restHandler, UserBuilder } = await import(name + "/server/express");
  const supportedInterfaces = ["JSONRPC", "HTTP+JSON"].map((protocolBinding) => ({ url: "", protocolBinding, protocolVersion: "1.0" }));
  const requestHandler = new DefaultRequestHandler({ capabilities: {}, supportedInterfaces }, new InMemoryTaskStore(), executor);
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
  app.use(`/${version}/rpc`, jsonRpcHandler(options));
  app.use(`/${version}/rest`, restHandler(options));
}
const server = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
