<Civ4Defines>
  <Define><DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName><iDefineIntVal>1</iDefineIntVal></Define>
  <Define><DefineName>MAX_HIT_POINTS</DefineName><iDefineIntVal>plenty</iDefineIntVal></Define>
</Civ4Defines>
