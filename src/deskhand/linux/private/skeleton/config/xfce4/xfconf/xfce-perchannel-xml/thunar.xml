<?xml version="1.0" encoding="UTF-8"?>
<!-- The list view, because the icon view has no tree. -->
<channel name="thunar" version="1.0">
  <property name="default-view" type="string" value="ThunarDetailsView"/>
  <property name="last-window-width" type="int" value="900"/>
  <property name="last-window-height" type="int" value="640"/>
</channel>
