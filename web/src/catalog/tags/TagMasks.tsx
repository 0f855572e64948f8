import { Badge, Button, Radio, Stack, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import { useMe } from "../../api/me";
import type { Schemas } from "../../api/types";
import { RowButton } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import {
  type Holder,
  HolderLabel,
  holderOf,
  HolderSelect,
  keyOfHolder,
  nameOfHolder,
} from "../../sharing/holders";
import { TREATMENTS } from "../../sharing/PolicyFields";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/states";
import { TagSelect } from "./TagSelect";

type TagMask = Schemas["TagMasksListAnswer"]["masks"][number];

const MASKS = TREATMENTS.filter(({ id }) => id !== "hide");

function MaskDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [holder, setHolder] = useState<Holder>();
  const [tag, setTag] = useState("");
  const [mask, setMask] = useState<TagMask["mask"]>("null");
  return (
    <FormDialog
      title="Mask a tag"
      action="Save mask"
      disabled={!tag || !holder}
      onSubmit={() =>
        api.PUT("/tag-masks/{tag}", { params: { path: { tag } }, body: { ...holder, mask } })
      }
      onClose={onClose}
    >
      <HolderSelect value={holder} onChange={setHolder} />
      <TagSelect value={tag} onChange={setTag} />
      <Radio.Group label="How they see its fields" value={mask} onChange={setMask}>
        <Stack gap="xs" mt={6}>
          {MASKS.map(({ id, label, description }) => (
            <Radio key={id} value={id} label={label} description={description} />
          ))}
        </Stack>
      </Radio.Group>
    </FormDialog>
  );
}

function Masks(): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useQuery({ queryKey: ["tag masks"], queryFn: () => answer(api.GET("/tag-masks")) });
  const lift = ({ tag, ...holder }: TagMask): void =>
    show(
      <ConfirmDialog
        title={`Unmask ${tag} for ${nameOfHolder(holder)}?`}
        action="Unmask"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/tag-masks/{tag}", { params: { path: { tag }, query: holderOf(holder) } })
        }
      >
        They will see the values of its fields, unless another policy applies to them.
      </ConfirmDialog>,
    );
  return (
    <Section
      title="Masked tags"
      description="Each holds for every field that has the tag, in the whole workspace. A suggested tag masks nothing."
      action={
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={15} aria-hidden />}
          onClick={() => show(<MaskDialog onClose={close} />)}
        >
          Mask a tag
        </Button>
      }
    >
      <Loaded query={query}>
        {({ masks }) =>
          masks.length === 0 ? (
            <Text size="sm">No tag is masked.</Text>
          ) : (
            <ListTable
              label="Masked tags"
              items={masks}
              keyOf={(mask) => `${keyOfHolder(mask)}:${mask.tag}`}
              columns={{
                Tag: ({ tag }) => <Badge variant="default">{tag}</Badge>,
                For: (mask) => <HolderLabel holder={mask} />,
                Fields: ({ mask }) => MASKS.find(({ id }) => id === mask)?.label,
              }}
              actions={(mask) => <RowButton onClick={() => lift(mask)}>Unmask</RowButton>}
            />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}

/** The policies that name a tag. Only admins see them. */
export function TagMasks(): ReactNode {
  return useMe().permissions.includes("administer") && <Masks />;
}
