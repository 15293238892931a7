package early

import "C" // builds early_linux.c
