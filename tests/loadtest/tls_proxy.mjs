// usage: tls_proxy.mjs KEY CERTIFICATE GATEWAY_PORT
// Ends TLS in front of a gateway on loopback, and prints the port that it took.

import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";

const [key, cert, port] = process.argv.slice(2);
const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (player) => {
  player.setNoDelay();
  const gateway = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
  pipeline(player, gateway, player, () => gateway.destroy());
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
