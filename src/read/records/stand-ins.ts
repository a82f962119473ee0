export { isChat } from "../../rollout/values.js";
