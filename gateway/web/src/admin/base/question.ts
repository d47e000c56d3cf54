// The dialog that asks the host before a change. It stays open, with whatever was typed, until the
// change has been made or the host gives up.

import { byId, field, make, onPress, onSubmit, setShown, setText } from "../../base/dom";
import { type Limit, limitText } from "../../page/limits";

interface Question {
  title: string;
  text?: string;
  /** Something to type, and what it starts as. */
  entry?: { label: string; value: string; limit: Limit };
  /** It offers #question-length, to say how long a ban lasts. */
  asksLength?: boolean;
  /** By the words on its button. The first is what Enter chooses. Each says whether it was done. */
  choices: Record<string, (typed: string) => Promise<boolean>>;
}

const dialog = byId<HTMLDialogElement>("question");
const answer = field("answer");
let asked: Question | undefined;
const checkAnswer = limitText(answer, () => asked?.entry?.limit ?? { bytes: 0 });

onPress("question-cancel", () => dialog.close());
onSubmit("question-form", async ({ submitter }) => {
  const question = asked;
  const done = await question?.choices[submitter?.textContent ?? ""]?.(answer.value.trim());
  if (done && asked === question) dialog.close();
});

export function ask(question: Question): void {
  const { title, text, entry, choices } = question;
  asked = question;
  setText(byId("question-title"), title);
  setText(byId("question-text"), text ?? "");
  setText(byId("question-refusal"), "");
  setShown(byId("question-field"), entry !== undefined);
  setShown(byId("question-length"), question.asksLength === true);
  byId<HTMLSelectElement>("question-length").selectedIndex = 0;
  setText(byId("question-label"), entry?.label ?? "");
  answer.value = entry?.value ?? "";
  checkAnswer();
  byId("question-choices").replaceChildren(
    ...Object.keys(choices).map((label, index) => make("button", index ? "" : "chief", label)),
  );
  dialog.showModal();
  if (entry) answer.select();
}
