import { ActionIcon, Badge, Group, Tooltip } from "@mantine/core";
import { type Icon, IconCheck, IconPlus, IconX } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { type Field, textOf } from "../../api/catalog";
import { useWrite } from "../../api/useWrite";
import { FormDialog } from "../../ui/FormDialog";
import { notifyError } from "../../ui/notify";
import { TagSelect } from "./TagSelect";
import { decide, type Taggable } from "./useTags";

interface TagEditorProps {
  on: Taggable;
  tags: string[];
  suggested?: Field["suggested"];
  mayTag: boolean;
}

const labelOf = (on: Taggable): string => on.field ?? textOf(on);

function TagDialog(props: TagEditorProps & { onClose: () => void }): ReactNode {
  const [tag, setTag] = useState("");
  return (
    <FormDialog
      title={`Tag ${labelOf(props.on)}`}
      action="Add tag"
      disabled={!tag}
      onSubmit={() => decide("accept", props.on, tag)}
      onClose={props.onClose}
    >
      <TagSelect value={tag} onChange={setTag} except={props.tags} />
    </FormDialog>
  );
}

/** Its tags, then those that are suggested, each with the buttons that decide on it. */
export function TagEditor(props: TagEditorProps): ReactNode {
  const { on, tags, suggested = [], mayTag } = props;
  const [isAdding, setAdding] = useState(false);
  const write = useWrite(([verdict, tag]: ["accept" | "reject", string]) =>
    decide(verdict, on, tag),
  );
  const button = (label: string, Picture: Icon, act: () => void): ReactNode =>
    mayTag && (
      <ActionIcon size={18} aria-label={label} title={label} onClick={act}>
        <Picture size={13} />
      </ActionIcon>
    );
  const deciding = (verdict: "accept" | "reject", tag: string) => () =>
    write.mutate([verdict, tag], { onError: notifyError });
  const subject = labelOf(on);
  return (
    <Group gap={4}>
      {tags.map((tag) => (
        <Badge
          key={tag}
          variant="default"
          h={22}
          pr={mayTag ? 1 : undefined}
          rightSection={button(`Take ${tag} off ${subject}`, IconX, deciding("reject", tag))}
        >
          {tag}
        </Badge>
      ))}
      {suggested.map(({ tag, confidence, reason }) => (
        <Tooltip key={tag} label={`Suggested: ${reason}`}>
          <Badge
            color="yellow"
            h={22}
            pr={mayTag ? 1 : undefined}
            rightSection={
              <>
                {button(`Accept ${tag} for ${subject}`, IconCheck, deciding("accept", tag))}
                {button(`Reject ${tag} for ${subject}`, IconX, deciding("reject", tag))}
              </>
            }
          >
            {tag}? {confidence}%
          </Badge>
        </Tooltip>
      ))}
      {button(`Tag ${subject}`, IconPlus, () => setAdding(true))}
      {!mayTag && !on.field && tags.length === 0 && "None"}
      {isAdding && <TagDialog {...props} onClose={() => setAdding(false)} />}
    </Group>
  );
}
