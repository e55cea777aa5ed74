// Elementary functions for building tables. They use IEEE arithmetic alone, so unlike the platform's they give the same
// bits everywhere. The relative error is below 1e-12 (for Erf, the absolute error).
#pragma once

namespace tailor::portable {

double Exp(double x);
double Log(double x);
double Logistic(double x);
double Tanh(double x);
double Erf(double x);

}  // namespace tailor::portable
