// What a person can do from the page, and what came of it.
import type { PageAction } from "@escouade/engine/core";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { reasonOf, refresh, send } from "../server.ts";
import { type Parent, Prose } from "./text.tsx";

const NOTICE_MS = 6000;

interface Notice {
  readonly text: string;
  readonly isError: boolean;
}

let announce: (notice: Notice) => void = () => {};

/** An error stays until it is dismissed. */
export function Notices() {
  const [notice, setNotice] = useState<Notice | null>(null);
  announce = setNotice;
  useEffect(() => {
    const timer = notice && !notice.isError ? setTimeout(setNotice, NOTICE_MS, null) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="notices" role="status">
      {notice && (
        <p class={notice.isError ? "bad" : "good"}>
          <span>
            {notice.isError && <b>Not done. </b>}
            <Prose text={notice.text} />
          </span>
          <button type="button" class="quiet" onClick={() => setNotice(null)}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}

/** Performs one action at a time, so that a double click counts once. */
export function useAction(): [perform: (act: PageAction) => Promise<void>, isBusy: boolean] {
  const [isBusy, setBusy] = useState(false);
  const perform = async (act: PageAction): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    announce(
      await send(act).then(
        (text) => ({ text, isError: false }),
        (error) => ({ text: reasonOf(error), isError: true }),
      ),
    );
    setBusy(false);
    refresh();
  };
  return [perform, isBusy];
}

interface QuestionProps extends Parent {
  readonly title: string;
  readonly yes: string;
  readonly no: string;
  readonly onAnswer: (isYes: boolean) => void;
}

/** The harmless answer has the focus, and Escape gives it. */
export function Question({ title, yes, no, onAnswer, children }: QuestionProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={({ currentTarget }) => onAnswer(currentTarget.returnValue === "yes")}
    >
      <h2>{title}</h2>
      <p>{children}</p>
      <span class="buttons">
        <button type="button" onClick={() => dialog.current?.close()}>
          {no}
        </button>
        <button type="button" class="danger" onClick={() => dialog.current?.close("yes")}>
          {yes}
        </button>
      </span>
    </dialog>
  );
}
