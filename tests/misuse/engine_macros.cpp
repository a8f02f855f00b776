// The headers must compile after the macros of Unreal Engine, Qt, Xlib and windows.h, whose names are plain words.
// NOLINTBEGIN
#define check(condition) @
#define verify(condition) @
#define ensure(condition) @
#define emit @
#define signals @
#define slots @
#define Always @
#define None @
#define Status @
#define far @
#define near @
#define small @
#define interface @
// NOLINTEND

#include <tock/tock.hpp>
