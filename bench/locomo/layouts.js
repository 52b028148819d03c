// The two ways of storing a conversation. A page keeps its turns, for the measures only.

function pageOf(path, { id, at }, turns) {
  return {
    path,
    title: `Conversation of ${at.slice(0, 10)}`,
    body: turns.map(({ line }) => line).join('\n'),
    session: id,
    at,
    turns,
  };
}

export function pagePerTurn({ sittings }) {
  return sittings.flatMap((sitting) =>
    sitting.turns.map((turn, index) => pageOf(`${sitting.id}/${index + 1}`, sitting, [turn])),
  );
}

export function pagePerSitting({ sittings }) {
  return sittings.map((sitting) => pageOf(sitting.id, sitting, sitting.turns));
}
