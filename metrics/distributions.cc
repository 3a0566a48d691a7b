#include "metrics/distributions.h"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace assay {

double normal_quantile(double probability) { return quantile(boost::math::normal(), probability); }

double student_quantile(double probability, double degrees_of_freedom) {
  return quantile(boost::math::students_t(degrees_of_freedom), probability);
}

double student_cdf(double t, double degrees_of_freedom) {
  return cdf(boost::math::students_t(degrees_of_freedom), t);
}

double binomial_cdf(double successes, double trials, double chance) {
  return cdf(boost::math::binomial(trials, chance), successes);
}

double beta_quantile(double probability, double a, double b) {
  return boost::math::ibeta_inv(a, b, probability);
}

}  // namespace assay
