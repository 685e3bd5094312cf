#include "qkern_nacl.h"
