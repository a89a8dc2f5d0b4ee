import { serve } from "./server";

const { address } = await serve(Number(process.argv[2]));
console.error(`gradstep is at ${address} (Ctrl-C stops it)`);
