export { reset } from "./host";
