import type { Topic as AnyTopic } from "../audit/findings/finding.js";
import { topicOf as anyTopicOf, type FindingCode } from "../audit/findings/index.js";

export { briefOf } from "../audit/findings/index.js";
export type Topic = Exclude<AnyTopic, "behaviour">;

export function topicOf(code: FindingCode): Topic | undefined {
  const topic = anyTopicOf(code);
  return topic === "behaviour" ? "course" : topic;
}
