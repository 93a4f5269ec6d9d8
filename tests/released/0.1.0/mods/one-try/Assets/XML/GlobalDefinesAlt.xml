<Civ4Defines><Define><DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName><iDefineIntVal>1</iDefineIntVal></Define></Civ4Defines>
