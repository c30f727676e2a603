#include "lib/formats/shape_readers.h"
#include "tests/lib/formats/mesh_fixture.h"

namespace rotorlab {
namespace {

class Nifti : public MeshFolder {
 protected:
  /// Where the fields lie in a NIfTI-1 header.
  enum Field : std::uint16_t {
    Dim = 40,
    Datatype = 70,
    Pixdim = 76,
    VoxOffset = 108,
    SclSlope = 112,
    XyztUnits = 123,
    QformCode = 252,
    SformCode = 254,
    Quatern = 256,
    Srow = 280,
    Magic = 344
  };

  /// 2 x 2 x 3 voxels of 1 x 2 x 3, with the values 0 to 11.
  Nifti() {
    set(0, 348);
    set(Dim, std::array<std::int16_t, 8>{3, 2, 2, 3, 1, 1, 1, 1});
    set(Datatype, std::array<std::int16_t, 2>{2, 8});
    set(Pixdim, std::array<float, 4>{1, 1, 2, 3});
    set(VoxOffset, 352.0F);
    set(Magic, std::array{'n', '+', '1'});
    for (char value = 0; value < 12; ++value) bytes += value;
  }

  template <typename Value>
  void set(std::size_t at, Value value) {
    bytes.replace(at, sizeof(value), bytesOfValue(value));
  }

  LabelImage image() const { return readLabelImage(put("a.nii.gz", gzipped(bytes))); }

  /// How far the centre of the voxel with this value is from a place in the world.
  double distanceOf(float value, glm::dvec3 place) const {
    const LabelImage read = image();
    const auto at = std::ranges::find(read.labels, value) - read.labels.begin();
    const glm::ivec3 voxel(at % 2, at / 2 % 2, at / 4);
    return glm::distance(
        vectorOf(read.placement.toFile(pointOf((glm::dvec3(voxel) + 0.5) * vectorOf(read.spacing)))), place);
  }

  std::string bytes = std::string(352, '\0');
};

TEST_F(Nifti, ValuesAreScaledAndTheUnitIsKept) {
  EXPECT_EQ(image().unit, "");
  EXPECT_LT(distanceOf(11, {1, 2, 6}), 1e-5);
  set(SclSlope, std::array{2.0F, 1.0F});
  set(XyztUnits, char{3 + 8});
  EXPECT_EQ(image().labels.at(11), 23);
  EXPECT_EQ(image().unit, "um");
}

TEST_F(Nifti, TheSformComesBeforeTheQformUnlessItShears) {
  // Half a turn about z, and slices that run backwards.
  set(QformCode, std::int16_t{1});
  set(Quatern, std::array<float, 6>{0, 0, 1, 10, 20, 30});
  set(Pixdim, -1.0F);
  EXPECT_LT(distanceOf(0, {10, 20, 30}), 1e-5);
  EXPECT_LT(distanceOf(11, {9, 18, 24}), 1e-5);
  set(SformCode, std::int16_t{2});
  set(Srow, std::array<float, 12>{0, 4, 0, 1, 5, 0, 0, 2, 0, 0, 6, 3});
  EXPECT_LT(distanceOf(0, {1, 2, 3}), 1e-5);
  EXPECT_LT(distanceOf(9, {1, 7, 15}), 1e-5);
  set(Srow, 3.0F);
  EXPECT_LT(distanceOf(11, {9, 18, 24}), 1e-5);
  EXPECT_THAT(image().notices, hasNotice("sform shears"));
  set(QformCode, std::int16_t{0});
  EXPECT_THAT(refusalOf([&] { image(); }), HasSubstr("sheared"));
}

TEST_F(Nifti, ASeriesOrADamagedImageIsRefused) {
  for (const auto& [size, cause] : std::map<std::array<std::int16_t, 6>, std::string>{
           {{4, 2, 2, 1, 3, 1}, "4D series of 3 volumes"},
           {{5, 2, 2, 1, 1, 3}, "several numbers"},
           {{3, 30000, 30000, 30000, 1, 1}, "cut short, at 364 of"}}) {
    set(Dim, size);
    EXPECT_THAT(refusalOf([&] { image(); }), AllOf(HasSubstr("a.nii.gz: "), HasSubstr(cause)));
  }
  bytes = "not an image";
  EXPECT_THAT(refusalOf([&] { image(); }), HasSubstr("does not start with a NIfTI header"));
}

}  // namespace
}  // namespace rotorlab
