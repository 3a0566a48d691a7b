#pragma once

// Boost.Math is slow to compile, so this is the only way to it.
namespace assay {

double normal_quantile(double probability);
double student_quantile(double probability, double degrees_of_freedom);
double student_cdf(double t, double degrees_of_freedom);
double binomial_cdf(double successes, double trials, double chance);
double beta_quantile(double probability, double a, double b);

}  // namespace assay
