export const loadVerifier = () => import("./verify.ts");
