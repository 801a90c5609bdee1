// Nothing here connects: a client says what it would do.
import { afterEach, expect, test, vi } from "vitest";
import { clientFor } from "../../../src/sharing/database/server.ts";

afterEach(() => vi.unstubAllEnvs());

const securityOf = (rest, isPlain) => {
  const { ssl } = clientFor(`postgres://team:word@${rest}`, isPlain);
  return ssl ? (ssl.rejectUnauthorized === false ? "encrypted" : "verified") : "clear";
};

test.each([
  ["db.example.test/history", "encrypted"],
  ["192.0.2.1:5432/history?application_name=x", "encrypted"],
  ["[2001:db8::1]/history", "encrypted"],
  ["127.0.0.1.example.test/history", "encrypted"],
  ["localhost/history?host=db.example.test", "encrypted"],
  ["db.example.test/history?sslmode=", "encrypted"],
  ["db.example.test/history?sslmode=allow", "encrypted"],
  ["db.example.test/history?sslmode=verify-full", "verified"],
  ["db.example.test/history?ssl=true", "verified"],
  ["db.example.test/history?sslrootcert=system", "verified"],
  ["db.example.test/history?sslmode=disable", "clear"],
  ["db.example.test/history?ssl=false", "clear"],
  ["localhost/history", "clear"],
  ["127.0.0.2/history", "clear"],
  ["[::1]/history", "clear"],
  ["%2Frun%2Fpostgresql/history", "clear"],
  ["localhost/history?sslmode=require", "encrypted"],
])("%s is %s", (rest, security) => expect(securityOf(rest)).toBe(security));

test("only on this machine does `prefer` fall back to clear text", () => {
  const fallbacks = ["localhost", "db.example.test"].map((host) => securityOf(`${host}/history?sslmode=prefer`, true));
  expect(fallbacks).toEqual(["clear", "encrypted"]);
});

test("the variables of psql can ask for more, and not for less", () => {
  vi.stubEnv("PGHOST", "db.example.test");
  vi.stubEnv("PGSSLMODE", "disable");
  expect(securityOf("/history")).toBe("encrypted");
  vi.stubEnv("PGSSLMODE", "verify-full");
  expect(securityOf("/history")).toBe("verified");
});
