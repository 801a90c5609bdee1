/** A model's name without what a gateway, a cloud or a harness wrapped around it. */
export function plainModelName(model: string): string {
  return model
    .trim()
    .toLowerCase()
    .replace(/\[[^\]]{0,10}\]$/, "") // claude-opus-5-5[1m]
    .replace(/^.*\//, "") // anthropic/…, and Bedrock's ARNs
    .replace(/^(?:[a-z-]{2,8}\.)?(?:anthropic|openai)\.(.+?)(?:-v\d+(?::\d+)?)?$/, "$1") // us.anthropic.…-v1:0
    .replace(/(?:-v\d+)?@(\d{8})$/, "-$1") // Vertex
    .replace(/@(?:default|latest)$/, "");
}

/** The plain name without its date, which is how people know a model. */
export function modelFamily(model: string): string {
  return plainModelName(model).replace(/-(?:\d{8}|\d{4}-\d\d-\d\d)$/, "");
}
