<?xml version="1.0" encoding="UTF-8"?>
<!-- No root menu and no launch keys: apps start only through open_app. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse></focus>
  <placement><policy>Smart</policy><center>yes</center></placement>
  <theme><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <keyboard>
    <keybind key="A-F4"><action name="Close"/></keybind>
  </keyboard>
  <!-- Nothing is bound on Client: that would route every click through openbox, which could
       then overtake or trail the keys sent after it. -->
  <mouse>
    <context name="Titlebar">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
    <context name="Maximize">
      <mousebind button="Left" action="Click"><action name="ToggleMaximize"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application role="browser*" type="normal"><maximized>yes</maximized></application>
    <application class="libreoffice*" type="normal"><maximized>yes</maximized></application>
  </applications>
</openbox_config>
