<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gistmap">
    <comment>gistmap map</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gistmap"/>
    <glob pattern="*.gistmap"/>
  </mime-type>
  <mime-type type="application/x-freemind">
    <comment>FreeMind map</comment>
    <magic><match type="string" offset="0" value="&lt;map version="/></magic>
    <glob pattern="*.mm"/>
  </mime-type>
  <mime-type type="application/vnd.xmind.workbook">
    <comment>XMind map</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.xmind"/>
  </mime-type>
  <mime-type type="application/x-cmap+xml">
    <comment>CmapTools map</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.cxl"/>
  </mime-type>
</mime-info>
