import { isObject, type JsonObject } from "../../rollout/values.js";
import type { Container, ContainerSink } from "../containers/container.js";

type Emit = (record: JsonObject, line: number) => void;

/** Takes a file's records in order, and emits those that stand for them. It may drop, change or join records. */
export type Sequence = (emit: Emit, remark: (words: string) => void) => { take: Emit; end?(): void };

export function inSequence(container: Container, sequence: Sequence, remark: (words: string) => void): Container {
  return {
    sample: () => container.sample(),
    close: () => container.close(),
    async each(selection, sink): Promise<number> {
      const { take, end } = sequence((record, line) => sink.record(record, line), remark);
      const passingOn: ContainerSink = {
        record: (record, line) => (isObject(record) ? take(record, line) : sink.record(record, line)),
        malformed: (problem, isTorn) => sink.malformed(problem, isTorn),
        summary: (label, line) => sink.summary?.(label, line),
        unended: (line) => sink.unended?.(line),
        drain: async () => sink.drain?.(),
      };
      const lines = await container.each(selection, passingOn);
      end?.();
      return lines;
    },
  };
}
