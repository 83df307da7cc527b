// The instructions for float32.
#include "reset_amd64.h"
#define SIZE 4
#define BROADCAST VBROADCASTSS
#define MASKMOVE VMASKMOVPS
#define ADD VADDPS
#define MUL VMULPS
#define FMA VFMADD231PS
#define SCALEADD VFMADD213PS
#define MOVE VMOVUPS
#define MOVE1 VMOVSS
#define FMA1 VFMADD231SS
#define FOLD VHADDPS X0, X0, X0; VHADDPS X0, X0, X0
