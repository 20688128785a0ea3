// A user's code, which must pass the type checker against the installed package.

import { Effect, type Instance, World } from "motes";
import { Effects } from "motes/three";
import { Player } from "motes/webgl";

export const instance: Instance = new World({ axes: "y_down" }).spawn(await Effect.preset("flame"), [1, 2]);
export const worlds: World[] = [new Effects().world, new Player(document.createElement("canvas")).world];
// @ts-expect-error: its age only reads.
instance.age = 1;
