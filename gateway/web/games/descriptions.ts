// What a lobby says of each game, by the name that /info gives. Its picture is NAME.svg.

export const GAME_DESCRIPTIONS = new Map([
  [
    "sheep",
    {
      title: "Sheepdogs",
      about: "Find a flock, make it yours, and bring it home before another dog does.",
      alone: "sheep.html?local",
    },
  ],
  [
    "pasture",
    {
      title: "Sheep tossing",
      about: "Your cursor is a hand. Pick sheep up, and carry or toss them into the straw.",
      alone: "sheep.html?local=pasture",
    },
  ],
  [
    "piano",
    {
      title: "Piano Movers",
      about: "One awkward load, one narrow door, and everybody on the ropes.",
      alone: "piano.html?local=piano",
    },
  ],
]);
