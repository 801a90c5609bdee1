/** Only an export to a collector pays for loading the OpenTelemetry SDK. */
export const loadOtlp = () => import("./export.ts");
