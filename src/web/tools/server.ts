// Serves build/web on loopback.
import { context } from "esbuild";
import { site } from "./engine";

/** Port 0 takes any that is free. */
export async function serve(port: number) {
  const server = await context({ logLevel: "silent" });
  const served = await server.serve({ host: "127.0.0.1", port, servedir: site });
  return { address: `http://127.0.0.1:${served.port}/`, stop: () => server.dispose() };
}
