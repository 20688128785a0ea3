export { Player, type PlayerOptions } from "./player.js";
export { type DrawOptions, Renderer } from "./renderer.js";
