#pragma once

#include "core/cardiac/stepping/tissue_setup.h"
#include "core/cardiac/tissue/plane_waves.h"

// Conduction that the user states as speeds or as conductivities. Either only decides the defaults of the
// keys that the solver reads: tissue.diffusion and tissue.anisotropy, or a region's conductivity and
// anisotropy.
namespace rotorlab {

/// Declares speed, speed_across, sigma and sigma_across after a prefix, which is "tissue." or a region's.
void declareStatedConduction(ParameterReader& reader, const std::string& prefix);

class StatedConduction {
 public:
  /// `setup` must outlive it. `couple` is slow, and is called only if a speed is stated.
  StatedConduction(const TissueSetup& setup, std::function<Coupling()> couple)
      : setup_(&setup), couple_(std::move(couple)) {}

  /// Sets the defaults so that the speeds are met with this time step. Throws InputError if they cannot be.
  void meet(ParameterReader& reader, double step);
  /// On waves whose speed is right, but whose shape the grid distorts.
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  struct WantedWave {
    PlaneWaves::Way way;
    double speed;
    double step;
  };

  void meetInRegion(ParameterReader& reader, Label region, double step);
  /// `along` is the diffusion along the fibres if nothing is stated of it.
  PlaneWaves::Diffusion diffusionOf(const ParameterReader& reader, Label region, double along, double step);
  /// The argument of `diffusionWith` that gives the wave.
  double tuned(const ParameterReader& reader, Label region, WantedWave wave, double guess,
               const std::function<PlaneWaves::Diffusion(double)>& diffusionWith);
  void noteSlant(Label region, const Parameters& parameters, PlaneWaves::Diffusion diffusion, double step);
  void noteWidening(Label region, const Parameters& parameters, double speed, double diffusion);
  double speedAcrossOf(const Parameters& parameters, Label region) const;
  PlaneWaves& wavesOf(Label region, const Parameters& parameters);

  const TissueSetup* setup_;
  std::function<Coupling()> couple_;
  std::optional<Coupling> coupling_;
  std::map<Label, PlaneWaves> waves_;
  double usualRatio_ = 0;  ///< tissue.anisotropy before any tuning.
  std::vector<std::string> notices_;
};

/// Whether a region's slowest waves have a speed that was stated, and that no slider has changed since.
bool hasStatedSpeeds(const Parameters& parameters, const TissueSetup& setup, Label region);

/// Whether two keys are different ways to say the same of one region, such as tissue.speed and
/// tissue.diffusion.
bool stateTheSame(const std::string& first, const std::string& second);

}  // namespace rotorlab
