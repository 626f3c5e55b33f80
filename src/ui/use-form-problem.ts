import { useState } from "react";

/** Why a form was refused. It shows only while `fields` are as they were then. */
export function useFormProblem(fields: unknown): [string | undefined, (message?: string) => void] {
  const [refused, setRefused] = useState<{ fields: string; message?: string }>();
  const now = JSON.stringify(fields);
  return [
    refused?.fields === now ? refused?.message : undefined,
    (message) => setRefused({ fields: now, message }),
  ];
}
