// Whether a connection to the team's database is encrypted.
import { BlockList, isIP } from "node:net";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** A host that begins with a slash is the folder of a socket. */
export function isThisMachine(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  if (isIP(address) === 0) return host.startsWith("/") || host.toLowerCase() === "localhost";
  return LOOPBACK.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}

export function inClear(url: string): string {
  const [base, query] = url.split(/\?(.*)/s);
  const options = [...new URLSearchParams(query)].filter(([name]) => !name.startsWith("ssl"));
  return `${base}?${new URLSearchParams([...options, ["sslmode", "disable"]])}`;
}

/**
 * The URL for the driver, whose sslmode and sslrootcert then mean what they do to psql. But off this machine, only
 * `disable` allows clear text. `usual` is the mode in PGSSLMODE.
 */
export function withTls(url: string, isRemote: boolean, usual = ""): string {
  const [base, query] = url.split(/\?(.*)/s);
  const options = new URLSearchParams(query);
  const isOff = /^(?:0|false)$/.test(options.get("ssl") ?? "");
  let mode = options.getAll("sslmode").at(-1) || (isOff ? "disable" : undefined);
  if (options.get("sslrootcert") === "system") {
    options.delete("sslrootcert");
    mode = "verify-full";
  }
  // The driver checks the certificate of one that asks for TLS in any of these ways.
  const isAsked =
    ["sslrootcert", "sslcert", "sslkey"].some((name) => options.has(name)) ||
    /^(?:1|true)$/.test(options.get("ssl") ?? "");
  if (mode === undefined && isRemote)
    mode = isAsked || /^(?:prefer|require|verify-)/.test(usual) ? "verify-full" : "require";
  if (mode === "allow" || mode === "prefer") mode = "require";
  if (mode === undefined) return url;
  options.set("sslmode", mode);
  if (mode !== "no-verify") options.set("uselibpqcompat", "true");
  return `${base}?${options}`;
}
