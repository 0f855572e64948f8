import { Checkbox, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { refusalOf } from "../../api/error";

/** Those that a refused change of structure would break, and that its hint offers to retire. */
function metricsInTheWay(error: unknown): string[] {
  const offers = error ? refusalOf(error).hint.matchAll(/--retire (\w+)/g) : [];
  return [...offers].flatMap(([, name]) => name ?? []);
}

interface RetireChoiceProps {
  /** The refusal of the change, if it is refused. */
  error: unknown;
  retired: string[];
  onChange: (retired: string[]) => void;
}

/** Shows nothing until a metric has stood in the way. One that has stays on offer. */
export function RetireChoice({ error, retired, onChange }: RetireChoiceProps): ReactNode {
  const [offered, setOffered] = useState<string[]>([]);
  const further = metricsInTheWay(error).filter((name) => !offered.includes(name));
  if (further.length > 0) setOffered([...offered, ...further]);
  if (offered.length === 0) return null;
  return (
    <Checkbox.Group
      label="Metrics in the way"
      description="Approving the change moves those that you give up to the trash, in the same step."
      value={retired}
      onChange={onChange}
    >
      <Stack gap={8} mt={8}>
        {offered.map((name) => (
          <Checkbox key={name} value={name} label={`Retire ${name}`} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}
