// A Civ4 mod that changes how often a hut is drawn again.

export const DEFINES = "Mods/One try/Assets/XML/GlobalDefinesAlt.xml";
export const tries = (number) =>
  `<Civ4Defines><Define><DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName><iDefineIntVal>${number}</iDefineIntVal></Define></Civ4Defines>`;
