// Approve and Deny work only once the person has had time to see the gate where it stands.
import type { PageAction } from "@escouade/engine/core";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "./actions.tsx";

const SEEN_MS = 1000;
const LOOK_MS = 100;

/** When any gate on the page was last answered, since the next gate moves into its place. */
let answeredAt = Number.NEGATIVE_INFINITY;

/** Gives a function that says whether the button has been in view, and in one place, for long enough. */
function watch(button: HTMLElement): () => boolean {
  let rest = { x: 0, y: 0, since: Number.POSITIVE_INFINITY };
  let lookedAt = Number.NEGATIVE_INFINITY;
  return () => {
    const { left, top, width, height } = button.getBoundingClientRect();
    const x = left + scrollX;
    const y = top + scrollY;
    const now = performance.now();
    const hasMoved = Math.abs(x - rest.x) > width / 2 || Math.abs(y - rest.y) > height / 2;
    // A hidden tab's timers are slowed or stopped, so a gap between two looks is time unseen.
    if (hasMoved || document.hidden || now - lookedAt > SEEN_MS) rest = { x, y, since: now };
    lookedAt = document.hidden ? Number.NEGATIVE_INFINITY : now;
    return now - Math.max(rest.since, answeredAt) >= SEEN_MS;
  };
}

/** Give each gate's buttons a `key` of their own, so that a new gate starts unseen. */
export function GateButtons({ answer }: { answer: (granted: boolean) => PageAction }) {
  const [perform, isBusy] = useAction();
  const [isReady, setReady] = useState(false);
  const approve = useRef<HTMLButtonElement>(null);
  const isSeen = useRef((): boolean => false);
  useLayoutEffect(() => {
    if (approve.current) isSeen.current = watch(approve.current);
    const timer = setInterval(() => setReady(isSeen.current()), LOOK_MS);
    return () => clearInterval(timer);
  }, []);
  const onClick = (granted: boolean) => (click: MouseEvent) => {
    if (click.detail > 1 || !isSeen.current()) return;
    answeredAt = performance.now();
    void perform(answer(granted));
  };
  return (
    <span class="buttons">
      <button ref={approve} type="button" class="primary" aria-disabled={isBusy || !isReady} onClick={onClick(true)}>
        Approve
      </button>
      <button type="button" aria-disabled={isBusy || !isReady} onClick={onClick(false)}>
        Deny
      </button>
    </span>
  );
}
