/**
 * Simulations on other machines, through Redis.
 *
 * @module asymbayes/cluster
 */

export { type Cluster, type ClusterOptions, connect } from "./client.js";
export { type ClusterWorker, startWorker, type WorkerOptions } from "./worker.js";
