// The instructions for float64.
#include "reset_amd64.h"
#define SIZE 8
#define BROADCAST VBROADCASTSD
#define MASKMOVE VMASKMOVPD
#define ADD VADDPD
#define MUL VMULPD
#define FMA VFMADD231PD
#define SCALEADD VFMADD213PD
#define MOVE VMOVUPD
#define MOVE1 VMOVSD
#define FMA1 VFMADD231SD
#define FOLD VHADDPD X0, X0, X0
