// Makes calls with the MCP TypeScript SDK's default options, and prints their results as JSON.
import { createRequire } from "node:module";

const require = createRequire(`${process.env.PEERS_CACHE}/`);
const sdk = (name) => require(`@modelcontextprotocol/sdk/client/${name}.js`);
const { command, args, url, token, calls, followsProgress } = JSON.parse(process.argv[2]);

const transport = url
  ? new (sdk("streamableHttp").StreamableHTTPClientTransport)(new URL(url), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    })
  : new (sdk("stdio").StdioClientTransport)({ command, args, env: process.env });
const client = new (sdk("index").Client)({ name: "test", version: "1" });
await client.connect(transport);
await client.listTools();

const options = followsProgress ? { onprogress() {}, resetTimeoutOnProgress: true } : {};
const texts = [];
for (const [name, given] of calls) {
  const result = await client.callTool({ name, arguments: given }, undefined, options);
  texts.push(result.content[0].text);
}
await client.close();
console.log(JSON.stringify(texts));
