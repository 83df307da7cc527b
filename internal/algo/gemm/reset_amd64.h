// Forgets the instructions of the previous element type.
#ifdef SIZE
#undef SIZE
#undef BROADCAST
#undef MASKMOVE
#undef ADD
#undef MUL
#undef FMA
#undef SCALEADD
#undef MOVE
#undef MOVE1
#undef FMA1
#undef FOLD
#endif
