import { useCallback, useEffect, useState } from "react";
import { request, useOnline } from "./connection";
import { type Answer, type Given, hasCode, type Method } from "./socket";

/** A method's answer, asked for again after a reconnection. With null params, nothing is asked. */
export function useAnswer<Name extends Method>(method: Name, ...[params]: Given<Name, null>) {
  const online = useOnline();
  const asked = JSON.stringify(params === undefined ? {} : params);
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ asked: string; answer?: Answer<Name>; error?: string }>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round asks again
  useEffect(() => {
    if (!online || asked === "null") return;
    let wanted = true;
    request(method, ...([JSON.parse(asked)] as Given<Name>)).then(
      (answer) => wanted && setLast({ asked, answer }),
      (error) => wanted && !hasCode(error, "OFFLINE") && setLast({ asked, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [method, asked, online, round]);

  const refresh = useCallback(() => setRound((count) => count + 1), []);
  const { answer, error } = last?.asked === asked ? last : {};
  return { answer, error, refresh };
}
