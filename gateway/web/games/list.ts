// The games that the admin page knows, by the name that the status gives.

import type { AdminGame } from "../src/admin/base/admin_game";
import { pianoAdmin } from "./piano/admin";
import { sheepAdmin } from "./sheep/admin";

export const ADMIN_GAMES: Record<string, AdminGame> = {
  sheep: sheepAdmin,
  pasture: sheepAdmin,
  piano: pianoAdmin,
};
