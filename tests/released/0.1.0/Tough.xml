<?xml version="1.0" encoding="utf-8"?>
<!-- Written by oddsmith tune, which replaces this file if it is given its name again. -->
<Patch>
  <Operation Class="PatchOperationConditional">
    <xpath>Defs/TraitDef[defName="Tough"]/commonality</xpath>
    <match Class="PatchOperationReplace">
      <xpath>Defs/TraitDef[defName="Tough"]/commonality</xpath>
      <value><commonality>0.585</commonality></value>
    </match>
    <nomatch Class="PatchOperationAdd">
      <xpath>Defs/TraitDef[defName="Tough"]</xpath>
      <value><commonality>0.585</commonality></value>
    </nomatch>
  </Operation>
</Patch>
