#ifndef BANDS_INCLUDED
#define BANDS_INCLUDED

// Rounds light up to the next band.
float banded(float light, int count)
{
    float scaled = saturate(light) * count;
    return ceil(scaled) / count;
}

float never_called(float x) { return SomethingOfAnotherEngine(x); }

#endif
