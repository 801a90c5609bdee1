import type { PromptCueTable } from "./table.ts";

const CHECKS = "(?:ci|pipeline|tests?|specs?|e2e|lint(?:er|ing)?|builds?|checks|typecheck|compil\\w+|coverage)";
const FAILS = "(?:fail\\w*|red|broken?|breaks|errors?|not pass\\w*)";
const NOT = "(?:not|(?:is|are|was|were|do|does|did|has|have|ca|wo|could)n'?t|cannot|no longer|never)";

export const en: PromptCueTable = {
  common: ["the|and|with|this|that|you|should|what|can|for|it|please|from|when|are|not|all|add|make"],
  wish: [
    "^(?:(?:now|also|then|please|and|let'?s|can you|could you) )*(?:add|create|write|show|display|implement|build an?|support|allow)",
    "if|unless|whenever|in case|so that|(?:make sure|ensure)",
    "(?:no|without|zero) (?:\\w+ )?(?:errors?|failures?|warnings?)",
    "than i expected",
  ],
  complaint: [
    `still … (?:${NOT}|no|fail\\w*|broken|wrong|errors?|same|missing|bugs?|issues?|crash\\w*)`,
    "still (?:see|seeing|get|getting|got|there|happen\\w*|show\\w*|appear\\w*)",
    "same (?:error|issue|problem|bug)",
    "(?:problem|issue|error|bug) (?:persists|remains|is back)",
    "(?:that|this|it)(?:'?s| is| was) (?:not (?:what|right|correct|how|good|accurate)|wrong|incorrect|no good|worse)",
    "not what i",
    "not quite",
    "(?:is|are) (?:no|not) good",
    "i (?:would have )?expected",
    "i (?:said|told you|meant|asked(?: you)? (?:for|to)|was talking about|didn'?t ask)",
    "you (?:forgot|missed|broke|ignored|removed|didn'?t|did not|haven'?t|should ?n[o']?t have|are (?:wrong|not correct))",
    "why (?:did|would|have|are) you",
    "are you sure",
    "^(?:please |let'?s )?(?:revert|undo|roll back)",
    "(?:revert|undo) (?:that|this|it|your|the last)",
    "i(?:'ve| have)? (?:reverted|undid)",
    "did ?n[o']?t (?:work|help|fix|change)",
  ],
  fault: [
    `${NOT} (?:\\w+ )?(?:work|show|display|render|load|appear|open|updat|sav|start|respond|see|visible|correct)\\w*`,
    "broken|broke|bugged|buggy|crash\\w*|hangs|stuck|wrong|incorrect\\w*|weird",
    "(?:got|get|getting|see|seeing|there'?s|there is|throws?|have) … (?:errors?|exceptions?|warnings?)",
    "fails|failed|failing",
    "nothing happens",
    "^(?:it|this|that|they) should(?: not|n'?t)",
  ],
  repair: ["fix\\w*", "address", "resolve", "repair", "apply", "correct (?:it|them|all|the)", "tackle", "handle"],
  review: [
    "(?:re-?)?review(?:s|ers?|ed|ing)?",
    "(?:pr|mr|pull request|bot|new|more|unresolved|open|valid) comments?",
    "comments? (?:on|in|from) … (?:pr|mr|pull request)",
    "(?:pr|mr|the) feedback",
    "findings",
    "nit(?:s|picks?)",
    "code ?rabbit\\w*|bugbot|greptile",
  ],
  check: [`${CHECKS} … ${FAILS}`, `(?:fail\\w*|broken?|red) (?:\\w+ )?${CHECKS}`, `fix (?:the )?${CHECKS}`],
  "go-ahead": [
    "^(?:y\\W*$|yes+|yeah?|yep|yup|sure|agreed?|i agree|approved?|accept|lgtm|sounds good|looks good|both|all)",
    "^(?:(?:ok(?:ay)?|good|great|cool)\\W*)?(?:please )?(?:let'?s )?(?:go|proceed|continue|resume|carry on|keep going|do (?:it|that|this|them|all|both))",
    "^(?:ok(?:ay)?|good|great|perfect|fine|done)\\W*$",
    "(?:fix|address|apply) (?:it|them|all|those|these|both|everything)",
    "go ahead",
  ],
  question: ["^(?:what|why|how|where|when|which|who)"],
  "follow-up": [
    "this|that|these|those|(?<!(?:time|day|date) is )it|them|they",
    "you(?:r|'ve)? (?:just|chose|choose|did|mean|think|use|add|change|wr[io]te|pick|recommend)\\w*",
    "your",
    "^(?:and|but|so|also|then|why)",
    "as well|too|instead",
    "the (?:plan|design|spec|change|changes|fix|diff|approach|tests?|implementation|options?|difference)",
  ],
  "new-topic": [
    "^(?:ok(?:ay)?\\W*)?next",
    "next (?:task|item|issue|ticket|feature|story|one|thing)",
    "(?:new|another|different|separate) (?:task|feature|topic|thing|question|bug)",
    "unrelated|by the way|btw|moving on|move on",
  ],
};
