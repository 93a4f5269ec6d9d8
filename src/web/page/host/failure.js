/** @import {Fault} from "../types.js" */

/** What the host had to say against a call. */
export class Failure extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}
