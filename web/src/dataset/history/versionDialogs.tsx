import { Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import { OutcomeSummary } from "../../rows/OutcomeSummary";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { Loaded } from "../../ui/states";

interface VersionDialogProps {
  name: string;
  version: number;
  onClose: () => void;
}

export function NameDialog({ name, version, onClose }: VersionDialogProps): ReactNode {
  const [versionName, setVersionName] = useState("");
  return (
    <FormDialog
      title={`Name version ${version}`}
      action="Name it"
      disabled={!versionName}
      onClose={onClose}
      onSubmit={() =>
        api.POST("/datasets/{name}/version-names", {
          params: { path: { name } },
          body: { version_name: versionName, at: String(version) },
        })
      }
    >
      <TextInput
        label="Name"
        description="It works wherever a version's number does. It never moves, and cannot be removed."
        placeholder="q3_close"
        data-autofocus
        value={versionName}
        onChange={(event) => setVersionName(event.currentTarget.value.trim())}
      />
    </FormDialog>
  );
}

/** Shows the counts of a rehearsal, and restores only if `latest` is still the latest version. */
export function RestoreDialog(props: VersionDialogProps & { latest?: number }): ReactNode {
  const { name, version, latest, onClose } = props;
  const restore = (dry_run: boolean) =>
    answer(
      api.POST("/datasets/{name}/versions/{version}/restore", {
        params: { path: { name, version: String(version) } },
        body: { dry_run, if_version: latest },
      }),
    );
  const rehearsal = useQuery({
    queryKey: ["restore-rehearsal", name, version],
    queryFn: () => restore(true),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <FormDialog
      title={`Restore version ${version}?`}
      action="Restore"
      disabled={!rehearsal.data?.changed}
      onClose={onClose}
      onSubmit={async () => notifyDone(`Restored as version ${(await restore(false)).version}.`)}
    >
      <Text size="sm">
        This makes a new version with what version {version} held. Every version so far is kept.
      </Text>
      <Loaded query={rehearsal}>
        {(outcome) =>
          outcome.changed ? (
            <OutcomeSummary outcome={outcome} />
          ) : (
            <Text size="sm">The latest version holds just the same, so nothing would change.</Text>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
